"""Videos of given shots."""

import av
import numpy as np
from PIL import Image
from skimage import data as samples

CAT, ROCKET, COFFEE, BRICK = (
    Image.fromarray(sample()).convert("RGB").resize((320, 240))
    for sample in (samples.chelsea, samples.rocket, samples.coffee, samples.brick)
)


def film(path, shots, *, rate=5, codec="libx264", sound=None, **options):
    """Each shot is seconds and a picture, or a function from the seconds into the shot to one. Options are x264's."""
    path.parent.mkdir(parents=True, exist_ok=True)
    images = (
        shown(index / rate) if callable(shown) else shown
        for seconds, shown in shots
        for index in range(round(seconds * rate))
    )
    with av.open(str(path), "w") as container:
        settings = {"preset": "ultrafast"} | {name: str(value) for name, value in options.items()}
        stream = container.add_stream(codec, rate, settings)
        track = None if sound is None else container.add_stream("aac", 16000, layout="mono")
        for index, image in enumerate(images):
            if not index:
                stream.width, stream.height = image.size
            container.mux(stream.encode(av.VideoFrame.from_image(image)))
        container.mux(stream.encode(None))
        if track:
            frame = av.AudioFrame.from_ndarray(np.asarray(sound)[None], "fltp", "mono")
            frame.sample_rate, frame.pts = 16000, 0
            container.mux(track.encode(frame) + track.encode(None))
    return path
