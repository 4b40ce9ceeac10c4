"""Pictures that are alike in all the stored MPEG-7 descriptors together."""

from humlens.search.blends import Blend

SPACE = Blend(
    ColorStructure=1,
    ScalableColor=1,
    ColorLayout=0.6,
    DominantColor=0.25,
    EdgeHistogram=1.1,
    HomogeneousTexture=0.65,
    RegionShape=0.12,
    ContourShape=0.1,
    sure=0.72,
).space
