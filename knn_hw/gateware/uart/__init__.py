"""A core behind a serial port: the line, the frames on it, and the link that answers them."""
