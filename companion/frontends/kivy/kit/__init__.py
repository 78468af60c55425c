"""Theme, text, drawings and controls that every screen is built from."""
