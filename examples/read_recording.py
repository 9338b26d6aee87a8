"""Load a recording as arrays: python read_recording.py RIDE.mcap"""

import sys

from motorig import Recording

recording = Recording(sys.argv[1])
signals = recording.arrays(["time", "vehicle/speed"])
print(f"top speed: {signals['vehicle/speed'].max():.1f} {recording.units['vehicle/speed']}")
for loss in recording.losses():
    print(loss)
