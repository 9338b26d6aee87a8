"""The MCP3208, an eight-channel 12-bit converter on SPI."""

from machine import SPI, Pin

import pins

_START_SINGLE_ENDED = 0b110


class Mcp3208:
    def __init__(self) -> None:
        # 1 MHz is the data sheet's limit at 2.7 V, so it is safe at 3.3 V
        self._spi = SPI(0, 1_000_000, sck=Pin(pins.ADC_CLOCK), mosi=Pin(pins.ADC_MOSI), miso=Pin(pins.ADC_MISO))
        self._select = Pin(pins.ADC_SELECT, Pin.OUT, value=1)
        self._request, self._reply = bytearray(3), bytearray(3)

    def read(self, channel: int) -> int:
        self._request[0] = _START_SINGLE_ENDED | channel >> 2
        self._request[1] = (channel & 3) << 6
        self._select.value(0)
        self._spi.write_readinto(self._request, self._reply)
        self._select.value(1)
        return (self._reply[1] & 0x0F) << 8 | self._reply[2]
