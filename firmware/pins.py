"""GPIO numbers of the reference wiring."""

# Handlebar board
DRIVER_TX = 0
DRIVER_RX = 1
ENCODER_A = 2
ENCODER_B = 3
DRIVER_ENABLE = 4
STEERING_POT = 26

# Sensor board
ADC_MISO = 16
ADC_SELECT = 17
ADC_CLOCK = 18
ADC_MOSI = 19
