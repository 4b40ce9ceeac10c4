from .signals import Sound as Sound
