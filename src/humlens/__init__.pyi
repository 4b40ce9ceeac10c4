from . import learn as learn
from . import music as music
from . import vision as vision
from .errors import HumlensError as HumlensError
from .library import Library as Library
