"""Pictures of like texture: MPEG-7's Edge Histogram and Homogeneous Texture."""

from humlens.search.blends import Blend

SPACE = Blend(EdgeHistogram=1, HomogeneousTexture=0.8, sure=0.55).space
