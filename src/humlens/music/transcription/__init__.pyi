from .methods import melody as melody
from .methods import melody_of_blocks as melody_of_blocks
from .spectra import RATE as RATE
