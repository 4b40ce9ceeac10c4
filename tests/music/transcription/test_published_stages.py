"""Each stage of the dissertation's method on its own, against the printed examples and the equations' properties."""

import numpy as np
import pytest
from harness import tone
from hypothesis import given
from hypothesis import strategies as st

from humlens.music import melody
from humlens.music.cochlea import Cochlea, cochleagram
from humlens.music.correlogram import correlogram, summary_correlogram
from humlens.music.notes import cents_to_hz, hz_to_cents
from humlens.music.signals import overlapped
from humlens.music.transcription import RATE, agents, filters, published, tones
from humlens.music.transcription.agents import Trajectory
from humlens.music.transcription.peaks import Pitches, adjust_for_subharmonics, salient_peaks
from humlens.music.transcription.tone_models import F0_CENTS, f0_weights, tone_model


def line(first, cents, reliability=1.0):
    return Trajectory(first + np.arange(len(cents)), np.array(cents), np.full(len(cents), 1.0) * reliability)


def spans(found):
    return [(int(each.frames[0]), int(each.frames[-1])) for each in found]


def traced(frames, *lines):
    """The trajectories over a peak map that holds (first frame, cents, height) for each line. 0 cents is a gap."""
    peaks = np.zeros((frames, len(F0_CENTS)))
    for first, cents, height in lines:
        for frame, value in enumerate(cents, first):
            peaks[frame, value == F0_CENTS] = height
    return agents.trace([(peaks, np.ones(frames))])


@given(st.lists(st.integers(0, 30), max_size=8), st.integers(1, 12), st.integers(0, 15), st.integers(0, 15))
def test_a_stream_is_cut_with_its_context_whatever_its_blocks(lengths, size, before, after):
    stream = np.arange(1, sum(lengths) + 1)
    padded = np.pad(stream, (before, after))
    pieces = overlapped(np.split(stream, np.cumsum(lengths)), size, before, after)
    expected = [padded[start : start + before + size + after].tolist() for start in range(0, len(stream), size)]
    assert [piece.tolist() for piece in pieces] == expected


def test_middle_a_is_5700_cents():
    assert hz_to_cents(440.0) == 5700
    assert cents_to_hz(6900.0) == 880


@pytest.mark.parametrize("hz", [300, 1000, 3000])
def test_a_tone_excites_the_cochlea_at_its_place(hz):
    ear = Cochlea(RATE)
    firing = ear(tone(hz, 0.3, RATE) / 1000)
    assert firing.shape == (4800, 86) and firing.min() >= 0
    assert ear.centres_hz[firing[2400:].mean(axis=0).argmax()] == pytest.approx(hz, rel=0.2)


def test_the_cochlea_compresses():
    quiet, loud = (cochleagram(gain * tone(500, 0.5, RATE), RATE)[4000:].mean() for gain in (0.003, 0.3))
    assert 1 < loud / quiet < 10


@given(st.integers(0, 400))
def test_the_cochlea_hears_blocks_as_one_sound(cut):
    sound, ear = np.random.default_rng(0).normal(0, 0.1, 400), Cochlea(RATE)
    np.testing.assert_allclose(
        np.concatenate([ear(sound[:cut]), ear(sound[cut:])]), cochleagram(sound, RATE), atol=2e-6
    )


@pytest.mark.parametrize("channels", [1, 4, 15])
def test_the_summary_is_the_sum_of_each_channels_autocorrelation(channels):
    nerve = np.random.default_rng(channels).random((100, channels))
    frame = (nerve[20:84] - nerve[20:84].mean(axis=0)) * np.hanning(64)[:, None]
    direct = np.array([(frame[lag:] * frame[: 64 - lag]).sum(axis=0) for lag in range(30)])
    np.testing.assert_allclose(correlogram(nerve[20:84], 30), direct, atol=1e-9)
    np.testing.assert_allclose(summary_correlogram(nerve, 64, 10, 30)[2], direct.sum(axis=1), atol=1e-4)


def test_figure_3_7_a_sine_gives_its_pitch_and_then_its_subharmonics():
    pitches = salient_peaks(np.concatenate(list(published.summaries([tone(200, 0.5, RATE)]))), RATE)
    np.testing.assert_allclose(pitches.hz[25, :3], [200, 100, 66.7], rtol=0.01)
    assert 0.8 < pitches.evidence[25, 0] <= 1


def test_subharmonics_add_evidence_to_the_pitch_above_them():
    adjusted = adjust_for_subharmonics(Pitches(np.array([[300, 150, 101, 0]]), np.array([[1, 1, 1, 0.0]])))
    np.testing.assert_allclose(adjusted.evidence, [[(1 + 0.2 / 2) * (1 + 0.2 / 3), 1, 1, 0]])


def test_a_tone_model_has_falling_peaks_at_the_subharmonics():
    heights = tone_model(6000 - 1200 * np.log2(np.arange(1, 7)), 6000)
    assert (np.diff(heights) < 0).all() and heights[5] < 1e-9 < heights[4]


def test_the_mixture_finds_a_missing_fundamental():
    weights = f0_weights(Pitches(440 / np.array([[2, 3, 4, 5]]), np.ones((1, 4))))
    assert F0_CENTS[weights.argmax()] == 5700 and weights.sum() == pytest.approx(1)


def test_every_iteration_raises_the_likelihood():
    rng = np.random.default_rng(1)
    pitches = Pitches(cents_to_hz(rng.integers(3000, 7000, (20, 4)).astype(float)), rng.random((20, 4)))
    models = tone_model(hz_to_cents(pitches.hz)[..., None], F0_CENTS)
    mixtures = [np.einsum("tf,tnf->tn", f0_weights(pitches, iterations), models) for iterations in range(6)]
    assert (np.diff([(pitches.evidence * np.log(mixture)).sum(axis=1) for mixture in mixtures], axis=0) > -1e-9).all()


def test_a_peak_that_goes_on_is_more_salient_than_one_that_does_not():
    weights = np.zeros((8, len(F0_CENTS)))
    weights[:, 10], weights[0, 11], weights[0, 50] = 0.3, 0.1, 0.6
    peaks = agents.peak_map(weights, np.ones(8))
    assert np.flatnonzero(peaks[0]).tolist() == [10, 50]
    degrees = agents.salience_degrees(peaks, np.ones(8))
    assert degrees[0, 10] == pytest.approx(3 * degrees[0, 50])


def test_an_agent_follows_small_steps_and_bridges_a_short_gap_only():
    assert spans(traced(40, (0, [5000, 5050, 5100, 0, 0, 0, 5100, 5100], 1))) == [(0, 7)]
    assert spans(traced(40, (0, [5000, 5000, 0, 0, 0, 0, 5000], 1))) == [(0, 1), (6, 6)]
    assert spans(traced(40, (0, [5000, 5000, 5200, 5200], 1))) == [(0, 1), (2, 3)]


def test_the_more_reliable_agent_wins_a_contested_peak():
    found = traced(30, (0, [5000] * 10 + [5050] * 5, 1), (6, [5100] * 4, 1))
    assert spans(found) == [(0, 14), (6, 9)]


def test_agents_go_on_across_blocks():
    assert spans(traced(2500, (0, [5000] * 2500, 1))) == [(0, 2499)]


def test_trajectories_that_rise_together_are_a_glide_and_stay_unaveraged():
    found = tones.create_tones([line(0, [5000, 5050, 5100]), line(3, [5200, 5200]), line(20, [5000, 5050])])
    assert [each.cents.tolist() for each in found] == [[5000, 5050, 5100, 5200, 5200], [5025, 5025]]
    assert not tones.pitch_glides([line(0, [5000, 5100]), line(2, [5000])])[0]


def test_figure_3_10_a_trajectory_is_cut_at_150_cents():
    found = tones.segments(line(0, [5300, 5300, 5250, 5150, 5100, 5100]))
    assert [each.cents.tolist() for each in found] == [[5300, 5300, 5250], [5150, 5100, 5100]]


def test_the_four_filters():
    found = [line(0, [5000] * 30, 2), line(5, [6200] * 12, 3), line(25, [5400] * 20, 3), line(50, [5000] * 9, 9)]
    found.append(line(70, [4000] * 12, 0.01))
    assert [spans(left) for left in filters.filter_tones(found, found).values()] == [
        [(0, 29), (25, 44), (50, 58), (70, 81)],
        [(0, 24), (25, 44), (50, 58), (70, 81)],
        [(0, 24), (25, 44), (70, 81)],
        [(0, 24), (25, 44)],
    ]


def test_the_kept_stages_end_in_the_methods_melody():
    sound = np.concatenate([tone(hz, 0.4, RATE) for hz in (220, 330, 440)])
    notes = melody(sound, RATE, method="published").notes
    assert [note.number() for note in notes] == [57, 64, 69]
    *_, last = published.stages(sound, RATE).filtered.values()
    assert [first / 100 for first, _ in spans(last)] == [note.start for note in notes]


def test_sections_of_a_long_recording_keep_their_times(monkeypatch):
    monkeypatch.setattr(published, "SECTION_FRAMES", 200)
    found = melody(np.concatenate([tone(hz, 1, RATE) for hz in (220, 330, 440, 330, 220)]), RATE, method="published")
    assert [(round(note.start), note.number()) for note in found.notes] == list(enumerate([57, 64, 69, 64, 57]))
    assert len(found.hz) == 500 and found.hz[450] == pytest.approx(220, rel=0.01)
