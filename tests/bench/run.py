"""Prints the tables of docs/performance.md and docs/accuracy.md: all, or those named as arguments."""

import sys

import accuracy
import classical
import conditions
import engines
import identity
import interfaces
import learning
import recording
import serving
import speed
import streams

TABLES = {
    table.__name__: table
    for table in (
        speed.scan,
        speed.faces,
        speed.decoding,
        speed.peer,
        speed.stock,
        speed.growth,
        speed.command,
        speed.libraries,
        engines.engines,
        engines.cores,
        interfaces.plugins,
        interfaces.subcommands,
        interfaces.startup,
        streams.live,
        streams.memory,
        accuracy.detection,
        accuracy.stills,
        conditions.ages,
        conditions.calibration,
        conditions.cameras,
        conditions.evenness,
        conditions.quality,
        accuracy.tracking,
        identity.door,
        identity.composed,
        identity.likeness,
        accuracy.settling,
        learning.kernels,
        learning.classic,
        learning.training,
        classical.detectors,
        classical.galleries,
        classical.verification,
        classical.recipes,
        recording.elements,
        recording.days,
        serving.find,
        serving.camera,
        serving.capacity,
    )
}

if not set(sys.argv[1:]) <= set(TABLES):
    sys.exit(f"choose from: {' '.join(TABLES)}")
for name in sys.argv[1:] or TABLES:
    TABLES[name]()
