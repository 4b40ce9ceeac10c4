"""The networks give what OpenCV gives with the same files, and find the faces of photos and videos."""

import shutil

import av
import numpy as np
import onnx
import pytest
from harness import names, picture
from PIL import Image, ImageFilter

from humlens import UnavailableError, UsageError
from humlens.analysers.faces import ANALYSER
from humlens.media.pictures import turned_upright
from humlens.media.regions import overlap
from humlens.media.subject import Subject
from humlens.pretrained.registry import FACES
from humlens.vision.faces.cutting import Pyramid
from humlens.vision.faces.finding import find_faces
from humlens.vision.faces.graphs import build_from
from humlens.vision.faces.networks import align, networks_in
from humlens.vision.faces.vectors import from_bytes, unit


@pytest.fixture(scope="module")
def files(data):
    return data / "face-models" / "detector.onnx", data / "face-models" / "recogniser.onnx"


@pytest.fixture(scope="module")
def networks(files, tmp_path_factory):
    build_from(*files, folder := tmp_path_factory.mktemp("networks"))
    return networks_in(folder)


@pytest.fixture
def own_models(files, no_model, tmp_path, monkeypatch):
    """A folder of the user's own, on a machine without the model for meaning."""
    folder = shutil.copytree(files[0].parent, tmp_path / "own", copy_function=shutil.copyfile)
    folder.chmod(0o700)
    monkeypatch.setenv("HUMLENS_FACE_MODEL", str(folder))
    return folder


@pytest.fixture(scope="module")
def portraits(data):
    """Three photos of each of two people, cut to 160x200 so that nobody else is in them."""
    folders = [folder for folder in sorted((data / "faces").glob("*/")) if len([*folder.iterdir()]) > 3][:3:2]
    return [[Image.open(path).crop((45, 25, 205, 225)) for path in sorted(each.iterdir())[:3]] for each in folders]


@pytest.fixture(scope="module")
def party(portraits):
    """Faces of three sizes, one of them tilted, in a picture whose sides are no multiples of 32."""
    image = picture(1, (701, 403))
    image.paste(portraits[0][0].resize((320, 400)), (0, 0))
    image.paste(portraits[1][0].rotate(15), (330, 30))
    image.paste(portraits[1][1].reduce(3), (560, 250))
    return image


def bgr(image):
    return np.ascontiguousarray(np.asarray(image)[..., ::-1])


def assert_detects_as_opencv(detector, file, image):
    import cv2

    _, theirs = cv2.FaceDetectorYN.create(str(file), "", image.size, 0.6, 0.3, 5000).detect(bgr(image))
    ours = [[*each.box, *each.landmarks.view(float), each.score] for each in detector.detect(np.asarray(image), 0.6)]
    assert len(ours) >= 3
    np.testing.assert_allclose(ours, theirs, atol=0.01)
    return theirs


def test_boxes_landmarks_alignment_and_vectors_are_opencvs(files, networks, party):
    import cv2

    theirs = cv2.FaceRecognizerSF.create(str(files[1]), "")
    for row in assert_detects_as_opencv(networks[0], files[0], party):
        crop, aligned = theirs.alignCrop(bgr(party), row), align(Pyramid(party), row[4:14:2] + 1j * row[5:14:2])
        vector = theirs.feature(crop).ravel()
        np.testing.assert_allclose(
            networks[1].vector(Image.fromarray(bgr(crop))), vector, atol=1e-3 * abs(vector).max()
        )
        is_reduced_first = row[2] > 150
        assert is_reduced_first or abs(bgr(aligned).astype(int) - crop).max() <= 3  # OpenCV 4 samples in 32nds
        assert unit(networks[1].vector(aligned)) @ unit(vector) > (0.99 if is_reduced_first else 0.999)


def as_published(files, folder):
    """The detector with the sizes of a 640x640 input throughout, and the recogniser with its weights as inputs."""
    detector, recogniser = map(onnx.load, files)
    for dimension in detector.graph.input[0].type.tensor_type.shape.dim[2:]:
        dimension.dim_value = 640
    for output in detector.graph.output:
        output.type.tensor_type.shape.dim[1].dim_value = (640 // int(output.name.split("_")[1])) ** 2
    onnx.save(onnx.shape_inference.infer_shapes(detector, strict_mode=True), folder / "fixed.onnx")
    declare = onnx.helper.make_tensor_value_info
    recogniser.graph.input.extend(
        declare(each.name, each.data_type, each.dims) for each in recogniser.graph.initializer
    )
    onnx.save(recogniser, folder / "listed.onnx")
    return folder / "fixed.onnx", folder / "listed.onnx"


def test_files_in_the_published_form_give_the_same(files, networks, party, tmp_path):
    fixed, listed = as_published(files, tmp_path)
    build_from(fixed, listed, tmp_path)
    detector, recogniser = networks_in(tmp_path)
    assert_detects_as_opencv(detector, fixed, party.crop((0, 0, 640, 640)))
    assert_detects_as_opencv(detector, files[0], party)
    face = party.resize((112, 112))
    np.testing.assert_allclose(recogniser.vector(face), networks[1].vector(face), atol=1e-4)


def test_a_recogniser_of_sfaces_layers_gives_opencvs_vectors(files, party, tmp_path):
    """The stand-in has no PRelu, which is rewritten for speed."""
    import cv2

    rng, node = np.random.default_rng(0), onnx.helper.make_node
    weights = {"kernel": rng.normal(0, 0.01, (16, 3, 3, 3)), "slope": rng.normal(0, 1, (16, 1, 1))}
    weights |= {name: rng.uniform(0.5, 2, 16) for name in ("scale", "bias", "mean", "variance")}
    weights["dense"] = rng.normal(0, 1, (128, 16 * 7 * 7))
    layers = [
        node("Conv", ["data", "kernel"], ["convolved"], kernel_shape=[3, 3], strides=[16, 16]),
        node("BatchNormalization", ["convolved", "scale", "bias", "mean", "variance"], ["normalised"]),
        node("PRelu", ["normalised", "slope"], ["activated"]),
        node("Flatten", ["activated"], ["flat"]),
        node("Gemm", ["flat", "dense"], ["fc1"], transB=1),
    ]
    shapes = {"data": (1, 3, 112, 112)} | {name: values.shape for name, values in weights.items()} | {"fc1": (1, 128)}
    *inputs, output = (onnx.helper.make_tensor_value_info(name, 1, shape) for name, shape in shapes.items())
    tensors = [onnx.numpy_helper.from_array(values.astype(np.float32), name) for name, values in weights.items()]
    graph = onnx.helper.make_graph(layers, "small", inputs, [output], tensors)
    model = onnx.helper.make_model(graph, ir_version=6, opset_imports=[onnx.helper.make_opsetid("", 11)])
    onnx.save(model, tmp_path / "small.onnx")
    build_from(files[0], tmp_path / "small.onnx", tmp_path)
    assert "PRelu" not in {each.op_type for each in onnx.load(tmp_path / "recogniser.onnx").graph.node}
    face = party.resize((112, 112))
    theirs = cv2.FaceRecognizerSF.create(str(tmp_path / "small.onnx"), "").feature(bgr(face)).ravel()
    np.testing.assert_allclose(networks_in(tmp_path)[1].vector(face), theirs, atol=1e-4 * abs(theirs).max())


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_face_of_100_pixels_is_found_in_12_megapixels(own_models, networks, portraits, tmp_path, orientation):
    image, small = Image.new("RGB", (4000, 3000), "teal"), portraits[0][0].resize((128, 160))
    image.paste(small, (2900, 700))
    exif = Image.Exif()
    exif[0x112] = orientation
    turned_upright(image, {6: 8, 8: 6}.get(orientation, orientation)).save(tmp_path / "a.jpg", quality=90, exif=exif)
    with Subject(tmp_path / "a.jpg", detailed=True) as subject:
        (face,) = ANALYSER.run(subject).segments
        assert subject.image.size == (500, 375)
    (close,) = find_faces(Pyramid(portraits[0][0]), *networks)
    left, top, width, height = close.box
    assert width * 128 < 100 < height * 160 < 115
    assert (
        overlap(face.box, ((2900 + 128 * left) / 4000, (700 + 160 * top) / 3000, width / 31.25, height / 18.75))[0]
        > 0.8
    )
    assert from_bytes([face.vector])[0] @ close.vector > 0.8


@pytest.mark.parametrize("degrees", [30, 90, 180, 270])
def test_a_scan_on_its_side_or_a_tilted_head_gives_the_same_face(networks, portraits, degrees):
    (upright,), (turned,) = (
        find_faces(Pyramid(portraits[0][0].rotate(d, expand=True)), *networks) for d in (0, degrees)
    )
    assert upright.vector @ turned.vector > 0.75


def test_a_close_up_is_clear_and_a_tiny_or_blurred_face_is_not(networks, portraits):
    face = portraits[0][0]
    images = [face.resize((1280, 1600)), face.reduce(4), face.filter(ImageFilter.GaussianBlur(3.5))]
    (close,), (tiny,), (blurred,) = (find_faces(Pyramid(image), *networks) for image in images)
    assert (close.clear, tiny.clear, blurred.clear) == (True, False, False)
    assert close.quality > max(tiny.quality, blurred.quality)


@pytest.mark.parametrize("size", [(1, 1), (3000, 2), (320, 240)])
def test_a_picture_without_people_has_no_faces(networks, size):
    assert find_faces(Pyramid(picture(2, size)), *networks) == []


def film(path, shots):
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", 5, {"preset": "ultrafast"}, width=320, height=240)
        for seed, portrait in enumerate(shots):
            frame = picture(seed)
            frame.paste(portrait or frame, (80, 20) if portrait else (0, 0))
            for _ in range(30):
                container.mux(stream.encode(av.VideoFrame.from_image(frame)))
        container.mux(stream.encode(None))


def test_the_deep_pass_groups_photos_and_moments_and_follows_a_change_of_model(own_models, portraits, library, media):
    for person, images in zip("ab", portraits, strict=True):
        for number, image in enumerate(images[:2]):
            image.save(media / f"{person}{number}.jpg", quality=95)
    film(media / "film.mp4", [None, portraits[1][2], portraits[0][2]])
    assert library.add(media, jobs=1).failures == []
    assert sorted(sorted(names(group.faces)) for group in library.faces()) == [
        ["a0.jpg", "a1.jpg", "film.mp4"],
        ["b0.jpg", "b1.jpg", "film.mp4"],
    ]
    portraits[0][2].save(outside := media.parent / "outside.png")
    hits = {hit.name: hit for hit in library.find(like=outside, by="face") if hit.confident}
    assert hits.keys() == {"a0.jpg", "a1.jpg", "film.mp4"} and 12 <= hits["film.mp4"].details["start"] < 18
    picture(3).save(outside)
    with pytest.raises(UsageError, match="No face is found in the example"):
        library.find(like=outside, by="face")

    library.name_faces(library.faces_in(media / "a0.jpg")[0].id, name="Ann")
    before, changed = FACES.fingerprint(), onnx.load(own_models / "recogniser.onnx")
    changed.doc_string = "another"
    onnx.save(changed, own_models / "recogniser.onnx")
    assert (FACES.fingerprint() != before, library.face_status().waiting) == (True, 5)
    library.scan(jobs=1)
    assert library.session.db.column("SELECT DISTINCT model FROM faces") == [FACES.fingerprint()]
    assert sorted(names(library.find("who:ann"))) == ["a0.jpg", "a1.jpg", "film.mp4"]


def test_files_that_are_no_such_networks_are_refused_once(own_models):
    for wrong in (b"not a network", (own_models / "recogniser.onnx").read_bytes()):
        (own_models / "detector.onnx").write_bytes(wrong)
        with pytest.raises(UnavailableError, match="do not run as YuNet and SFace do"):
            FACES.prepare()
        assert not FACES.is_ready()
