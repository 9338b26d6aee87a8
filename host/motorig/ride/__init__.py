"""The ride loop, which joins rider, boards, vehicle, cueing and platform."""
