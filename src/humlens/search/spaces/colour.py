"""Pictures of like colours: MPEG-7's four colour descriptors."""

from humlens.search.blends import Blend

SPACE = Blend(ColorStructure=1, ScalableColor=1, ColorLayout=0.6, DominantColor=0.3, sure=0.7).space
