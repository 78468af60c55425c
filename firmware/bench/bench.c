/* A Nano in simavr, wired to the modelled electronics. It is a shared library: companion/devices/dock/bench.py drives it. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <simavr/avr_adc.h>
#include <simavr/avr_extint.h>
#include <simavr/avr_ioport.h>
#include <simavr/avr_uart.h>
#include <simavr/sim_avr.h>
#include <simavr/sim_core.h>

#include "electronics.h"

#define HERTZ 16000000
#define MILLIVOLTS 5000
#define CYCLES_A_BYTE 1500 /* no faster than simavr's own UART takes them */
#define LINE_SIZE 4096
#define RAM_START 0x100
#define UNTOUCHED 0xA5
#define PORT_OF(pin) ((pin) < 8 ? 'D' : 'B')

static const int bank_pins[LEVELS] = {PIN_BANK_1, PIN_BANK_2, PIN_BANK_3};
static const int select_pins[] = {PIN_MUX_S0, PIN_MUX_S1, PIN_MUX_S2, PIN_MUX_S3};

struct bench {
    avr_t *avr;
    struct electronics dock;
    avr_irq_t *adc, *uart;
    uint8_t to_dock[LINE_SIZE], from_dock[LINE_SIZE];
    size_t written, delivered, received;
    avr_cycle_count_t byte_due, run_until;
};

static double seconds(const struct bench *bench) { return (double)bench->avr->cycle / HERTZ; }

static avr_irq_t *pin_irq(const struct bench *bench, int pin)
{
    return avr_io_getirq(bench->avr, AVR_IOCTL_IOPORT_GETIRQ(PORT_OF(pin)), pin % 8);
}

/* High only if the firmware has made the pin an output and set it. The addresses are the ATmega328P's. */
static bool driven_high(const struct bench *bench, int pin)
{
    const uint8_t *ddr_and_port = bench->avr->data + (PORT_OF(pin) == 'D' ? 0x2A : 0x24);
    return (ddr_and_port[0] & ddr_and_port[1]) >> pin % 8 & 1;
}

static void on_bank_pin(avr_irq_t *irq, uint32_t value, void *context)
{
    (void)irq, (void)value;
    struct bench *bench = context;
    for (int level = 0; level < LEVELS; level++) {
        bool lit = driven_high(bench, bank_pins[level]);
        if (lit != bench->dock.banks[level].lit)
            switch_bank(&bench->dock, level, lit, seconds(bench));
    }
}

static void on_conversion(avr_irq_t *irq, uint32_t value, void *context)
{
    (void)irq;
    struct bench *bench = context;
    union {
        uint32_t value;
        avr_adc_mux_t mux;
    } trigger = {.value = value};
    int input = trigger.mux.src, channel = 0;
    double level = 0;
    if (input == ADC_MUX) {
        for (int bit = 0; bit < 4; bit++)
            channel |= driven_high(bench, select_pins[bit]) << bit;
        level = mux_output(&bench->dock, channel, seconds(bench));
    } else if (input == ADC_TRAY || input == ADC_BASE) {
        level = piezo_output(&bench->dock, input == ADC_BASE, seconds(bench));
    }
    if (input < 8)
        avr_raise_irq(bench->adc + ADC_IRQ_ADC0 + input, fmax(0, fmin(level, 1)) * MILLIVOLTS + 0.5);
}

static void on_byte(avr_irq_t *irq, uint32_t value, void *context)
{
    (void)irq;
    struct bench *bench = context;
    if (bench->received < LINE_SIZE)
        bench->from_dock[bench->received++] = value;
}

static void skip_sleep(avr_t *avr, avr_cycle_count_t cycles) { (void)avr, (void)cycles; }

static void keep_quiet(avr_t *avr, const int level, const char *format, va_list arguments)
{
    (void)avr, (void)level, (void)format, (void)arguments;
}

void bench_press(struct bench *bench, bool down)
{
    avr_ioport_external_t pull = {.name = PORT_OF(PIN_BUTTON), .mask = down << PIN_BUTTON % 8, .value = 0};
    avr_ioctl(bench->avr, AVR_IOCTL_IOPORT_SET_EXTERNAL(PORT_OF(PIN_BUTTON)), &pull);
    avr_raise_irq(pin_irq(bench, PIN_BUTTON), !down);
}

/* After each reset simavr stops after every instruction, and looks at D2 and D3 on every cycle for interrupts that the
 * firmware does not use. */
static void speed_up(avr_t *avr)
{
    avr->run_cycle_limit = 500;
    avr_extint_set_strict_lvl_trig(avr, 0, false);
    avr_extint_set_strict_lvl_trig(avr, 1, false);
}

void bench_reset(struct bench *bench)
{
    avr_reset(bench->avr);
    bench->written = bench->delivered = bench->received = 0;
}

struct bench *bench_open(uint8_t *image, uint32_t size)
{
    avr_global_logger_set(keep_quiet);
    struct bench *bench = calloc(1, sizeof *bench);
    avr_t *avr = bench->avr = avr_make_mcu_by_name("atmega328p");
    avr_init(avr);
    avr->frequency = HERTZ;
    avr->vcc = avr->avcc = MILLIVOLTS;
    avr->sleep = skip_sleep;
    avr_loadcode(avr, image, size, 0);
    memset(avr->data + RAM_START, UNTOUCHED, avr->ramend + 1 - RAM_START);
    bench->dock.random = 1;

    uint32_t no_flags = 0; /* no echo to the console, and no real sleeping */
    avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &no_flags);
    bench->uart = avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), 0);
    bench->adc = avr_io_getirq(avr, AVR_IOCTL_ADC_GETIRQ, 0);
    avr_irq_register_notify(bench->uart + UART_IRQ_OUTPUT, on_byte, bench);
    avr_irq_register_notify(bench->adc + ADC_IRQ_OUT_TRIGGER, on_conversion, bench);
    for (int level = 0; level < LEVELS; level++)
        avr_irq_register_notify(pin_irq(bench, bank_pins[level]), on_bank_pin, bench);
    return bench;
}

void bench_close(struct bench *bench)
{
    avr_terminate(bench->avr);
    free(bench->avr);
    free(bench);
}

struct world *bench_world(struct bench *bench) { return &bench->dock.world; }

void bench_knock(struct bench *bench, double tray, double base)
{
    strike(&bench->dock, 0, tray, seconds(bench));
    strike(&bench->dock, 1, base, seconds(bench));
}

/* Bytes wait their turn on the line. Those that do not fit are lost, as from a full buffer. */
void bench_write(struct bench *bench, const uint8_t *bytes, size_t count)
{
    for (size_t index = 0; index < count && bench->written - bench->delivered < LINE_SIZE; index++)
        bench->to_dock[bench->written++ % LINE_SIZE] = bytes[index];
}

/* Returns how many bytes the dock sent, copied to `sent` (LINE_SIZE long), or -1 if the processor has crashed. */
int bench_run(struct bench *bench, uint32_t ms, uint8_t *sent)
{
    avr_t *avr = bench->avr;
    bench->run_until += (avr_cycle_count_t)ms * (HERTZ / 1000);
    while (avr->cycle < bench->run_until) {
        if (bench->delivered != bench->written && avr->cycle >= bench->byte_due) {
            avr_raise_irq(bench->uart + UART_IRQ_INPUT, bench->to_dock[bench->delivered++ % LINE_SIZE]);
            bench->byte_due = avr->cycle + CYCLES_A_BYTE;
        }
        if (avr->pc == 0)
            speed_up(avr);
        avr->run(avr);
        if (avr->state == cpu_Crashed || avr->state == cpu_Done)
            return -1;
    }
    int count = bench->received;
    memcpy(sent, bench->from_dock, count);
    bench->received = 0;
    return count;
}

bool bench_led(const struct bench *bench) { return driven_high(bench, PIN_LED); }

/* Variables and the deepest stack so far: all of the RAM but its longest stretch that was never written. */
int bench_ram_used(const struct bench *bench)
{
    int longest = 0, stretch = 0;
    for (int address = RAM_START; address <= bench->avr->ramend; address++) {
        stretch = bench->avr->data[address] == UNTOUCHED ? stretch + 1 : 0;
        longest = stretch > longest ? stretch : longest;
    }
    return bench->avr->ramend + 1 - RAM_START - longest;
}

/* Sends the processor into an endless loop at the end of the flash, which only the watchdog can end. */
void bench_hang(struct bench *bench)
{
    avr_t *avr = bench->avr;
    uint8_t jump_to_itself[] = {0xFF, 0xCF};
    avr->pc = avr->flashend - 1;
    memcpy(avr->flash + avr->pc, jump_to_itself, sizeof jump_to_itself);
    avr->state = cpu_Running;
    avr_sreg_set(avr, S_I, 1);
}
