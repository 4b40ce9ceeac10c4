from .notes import Melody as Melody
from .notes import Note as Note
from .notes import hz_to_midi as hz_to_midi
from .notes import midi_to_hz as midi_to_hz
from .signals import Sound as Sound
from .transcription.methods import melody as melody
