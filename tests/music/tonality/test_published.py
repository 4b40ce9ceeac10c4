import json

import numpy as np
import pytest
from harness import recording
from pieces import RATE, piece

from humlens import music
from humlens.errors import MediaError, UsageError
from humlens.learn import ClassificationTree
from humlens.music.tonality import KEYS, DistanceModel, KeyTree, cadence_tree, ear, induction, labelled_clips, templates


def sine(hz, seconds=1):
    return (0.2 * np.sin(2 * np.pi * hz * np.arange(seconds * ear.RATE) / ear.RATE)).astype(np.float32)


def test_the_filters_have_the_printed_shape():
    hz = np.linspace(50, 9000, 20000)
    units, decibels = ear.critical_band_units(hz), 20 * np.log10(ear.channel_gains(hz))
    centres = decibels.argmax(axis=1)
    assert len(centres) == 15
    assert hz[centres[[0, -1]]] == pytest.approx([141, 5173], abs=1)
    at = units[centres[7]] + np.array([-2.5, -1.5, -0.5, 0.5, 1.5])
    assert np.interp(at, units, decibels[7]) == pytest.approx([-23, -13, -3, -3, -23], abs=0.1)


def test_nerves_follow_low_tones_but_not_high_ones():
    low, high = (np.concatenate(list(ear.nerve_image([sine(hz)])))[500:-500].std(axis=0) for hz in (300, 4000))
    assert low.argmax() < 4
    assert high.max() < low.max() / 20


def test_the_periodicity_image_is_equations_20_to_22():
    nerve = np.random.default_rng(0).normal(size=(30_000, 15))
    images = np.concatenate(list(induction.periodicity_images(np.array_split(nerve, 7))))
    assert images.shape == (30_000 // 55, 69)
    for frame, k in ((3, 0), (500, 68), (501, 20)):
        end, lag = 55 * (frame + 1), 11 + k
        total = (nerve[end - 110 : end] * nerve[end - 110 - lag : end - lag]).sum()
        assert images[frame, k] == pytest.approx(total * (1 - (k / 68 - 0.5) ** 2))


def test_the_echo_halves_in_its_half_decay_time():
    impulse = np.zeros((200, 69))
    impulse[0] = 1
    echoes = np.concatenate(list(induction.echo(np.split(impulse, 4), 1.5)))
    assert echoes[round(1.5 / induction.STEP_SECONDS), 0] == pytest.approx(0.5, abs=0.005)


def test_the_shipped_templates_are_what_the_ear_hears():
    for key in KEYS[::5]:
        heard = templates.template(templates.shepard_cadence(key), ear.RATE)
        assert heard == pytest.approx(templates.cadence_templates()[0, key.number], abs=1e-3)


def test_the_basis_is_orthonormal_and_low_dimensional():
    basis = templates.shepard_basis()
    assert basis.axes @ basis.axes.T == pytest.approx(np.eye(69), abs=1e-9)
    assert np.count_nonzero(basis.variance_shares > 1e-12) == 23
    assert basis.variance_shares[:4].sum() > 0.7


@pytest.mark.parametrize("components", [1, 4, 5, 6, 23, 69])
def test_each_template_is_nearest_to_itself(components):
    assert DistanceModel(components).classify(templates.cadence_templates()[0]).tolist() == list(range(24))


@pytest.mark.parametrize("method", ["distance", "tree"])
def test_both_methods_follow_a_modulation_and_hear_silence(method):
    first, second = (np.tile(templates.shepard_cadence(KEYS[n]), n_times) for n, n_times in ((0, 4), (18, 2)))
    found = music.key(np.concatenate([np.zeros(ear.RATE), first, second]), ear.RATE, method=method)
    assert (str(found), found.timeline[0].key, found.timeline[-1].key) == ("C major", None, KEYS[18])
    assert music.key(np.zeros(RATE), RATE, method=method) is None
    assert music.key(np.zeros(3), RATE, method=method) is None


def test_four_components_give_a_perfect_tree():
    tree = KeyTree.train(cadences=True, tree=ClassificationTree(folds=0))
    assert tree.classify(templates.cadence_templates().reshape(264, 69)).tolist() == list(range(24)) * 11


@pytest.mark.parametrize("count", [2, 4, 8, 16])
def test_clusters_share_out_the_cadences(count):
    clusters = cadence_tree().clusters(count)
    assert len(clusters) == count
    assert all(sum(cluster.keys.get(key, 0) for cluster in clusters) == 11 for key in KEYS)
    spans = cadence_tree().cluster_timeline(templates.shepard_cadence(KEYS[7]), ear.RATE, count=count)
    assert KEYS[7] in spans[-1].cluster.keys


def test_a_tree_learns_a_users_clips_and_survives_saving(media):
    for key in ("C", "F#m", "Eb"):
        for a4 in (437, 443):
            recording(media / key / f"{a4}.wav", piece(key, 6, a4), RATE)
    KeyTree.train(labelled_clips(media)).save(media / "tree.json")
    tree = KeyTree.load(media / "tree.json")
    assert [music.key(piece(key), RATE, tree=tree).key.short for key in ("C", "F#m", "Eb")] == ["C", "F#m", "D#"]
    with pytest.raises(FileExistsError):
        tree.save(media / "tree.json")


def test_a_damaged_tree_is_refused(tmp_path):
    fields = cadence_tree().to_json()
    fields["tree"]["nodes"].pop()
    for text in (json.dumps(fields), "[]", "{", '{"format": 2}'):
        (tmp_path / "tree.json").write_text(text)
        with pytest.raises(MediaError, match="not a key tree"):
            KeyTree.load(tmp_path / "tree.json")


@pytest.mark.parametrize(
    "text",
    [
        'file,key\n"a, é.wav",Am\n',
        "\ufeffMy clips\r\n\r\nKey; File ;BPM\r\n8A;a, é.wav;120\r\n;;\r\n",
        "file\tkey\na, é.wav\t1m",
    ],
)
def test_tables_of_labels(media, text):
    (media / "a, é.wav").touch()
    (media / "keys.csv").write_bytes(text.encode())
    assert labelled_clips(media / "keys.csv") == [(media / "a, é.wav", KEYS[21])]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [("a.wav,Am", "headings"), ("file,key\nb.wav,Am", "Line 2 names"), ("file,key\n\na.wav,X", "Line 3 has 'X'")],
)
def test_faults_in_a_table_are_named(media, text, complaint):
    (media / "a.wav").touch()
    (media / "keys.csv").write_text(text)
    with pytest.raises(UsageError, match=complaint):
        labelled_clips(media / "keys.csv")
