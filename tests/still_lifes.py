"""Real photos, in one of which a cup is small."""

from PIL import Image
from skimage import data as samples

CUP = (370, 350, 135, 120)


def write_still_lifes(folder, names=("rocket", "chelsea", "brick", "grass")):
    """`0.jpg` is an astronaut with a cup in the box `CUP`, `1.jpg` the same without it, and the samples follow."""
    folder.mkdir(parents=True, exist_ok=True)
    with_cup = Image.fromarray(samples.astronaut())
    with_cup.paste(Image.fromarray(samples.coffee()).crop((70, 10, 490, 390)).resize(CUP[2:]), CUP[:2])
    pictures = [with_cup, *(Image.fromarray(getattr(samples, name)()) for name in ("astronaut", *names))]
    for number, picture in enumerate(pictures):
        picture.save(folder / f"{number}.jpg", quality=92)
    return folder
