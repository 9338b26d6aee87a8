"""The handlebar board: encoder, potentiometer, supply and sensor in; a Sabertooth or a PWM bridge out."""

from machine import ADC, PWM, UART, Pin

import layout
import motorig_core as core
import pins
from board import Board
from quadrature import Quadrature

SERIAL_BYTES = 16
FULL_DUTY = 2047
BRIDGE_HZ = 20_000  # above hearing


class Handlebar(Board):
    def __init__(self, version: int) -> None:
        self.enable = Pin(pins.DRIVER_ENABLE, Pin.OUT, value=0)
        self.bridge = PWM(Pin(pins.BRIDGE_PWM), freq=BRIDGE_HZ, duty_u16=0)
        self.reverse = Pin(pins.BRIDGE_REVERSE, Pin.OUT, value=0)
        super().__init__(core.HANDLEBAR_BYTES, layout.HANDLEBAR_WORDS, version)
        self.encoder = Quadrature(pins.ENCODER_A, pins.ENCODER_B)
        self.pot = ADC(Pin(pins.STEERING_POT))
        self.supply = ADC(Pin(pins.SUPPLY_DIVIDER))
        self.sensor = ADC(Pin(pins.FEEDBACK_SENSOR))
        self.stop = Pin(pins.STOP_LOOP, Pin.IN, Pin.PULL_UP)
        self.driver = UART(0, 115200, tx=Pin(pins.DRIVER_TX), rx=Pin(pins.DRIVER_RX))
        self.serial = bytearray(SERIAL_BYTES)

    def tick(self) -> None:
        io = self.io
        io[layout.HANDLEBAR_ENCODER] = self.encoder.count()
        io[layout.HANDLEBAR_POT] = self.pot.read_u16() >> 4
        io[layout.HANDLEBAR_SUPPLY] = self.supply.read_u16() >> 4
        io[layout.HANDLEBAR_SENSOR] = self.sensor.read_u16() >> 4
        io[layout.HANDLEBAR_STOP] = self.stop.value()
        # asking for more than has come would wait
        io[layout.HANDLEBAR_RECEIVED_BYTES] = waiting = min(self.driver.any(), SERIAL_BYTES)
        if waiting:
            self.driver.readinto(self.serial, waiting)

        core.handlebar_tick(self.memory, io, self.serial)

        self.enable.value(io[layout.HANDLEBAR_ENABLE])
        self.driver.write(self.serial, io[layout.HANDLEBAR_SENT_BYTES])  # type: ignore[call-arg]  # takes a length
        duty = io[layout.HANDLEBAR_DUTY]
        self.reverse.value(duty < 0)
        self.bridge.duty_u16(abs(duty) * 65535 // FULL_DUTY)

    def make_safe(self) -> None:
        self.enable.value(0)
        self.bridge.duty_u16(0)


def main(version: int) -> None:
    Handlebar(version).run()
