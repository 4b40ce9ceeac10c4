from . import mpeg7 as mpeg7
from .embedding.towers import embed as embed
from .embedding.towers import embed_text as embed_text
