from .colour_layout import color_layout as color_layout
from .colour_structure import color_structure as color_structure
from .edges import edge_histogram as edge_histogram
