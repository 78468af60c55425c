"""The sensor dock: its protocol, what its reports mean, the serial link and the simulated bench."""
