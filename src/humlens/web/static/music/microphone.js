// Recording a hum, and following its pitch meanwhile. That pitch is only for show: the server finds its own.

export const RATE = 25;
const [LOWEST_HZ, HIGHEST_HZ] = [70, 1000];
const THINNING = 4;

/** Begin. `heard` gets a MIDI number, or null, `RATE` times a second. Returns what stops and gives the recording. */
export async function record(heard) {
  // These filters are made for speech, and take a steady tone for noise.
  const stream = await navigator.mediaDevices.getUserMedia({
    audio: { echoCancellation: false, noiseSuppression: false },
  });
  const [recorder, context] = [new MediaRecorder(stream), new AudioContext()];
  const analyser = new AnalyserNode(context, { fftSize: 2048 });
  context
    .createMediaStreamSource(stream)
    .connect(new BiquadFilterNode(context, { frequency: 1500 }))
    .connect(analyser);
  const samples = new Float32Array(analyser.fftSize);
  const timer = setInterval(() => {
    analyser.getFloatTimeDomainData(samples);
    heard(
      pitch(
        samples.filter((_, i) => i % THINNING === 0),
        context.sampleRate / THINNING,
      ),
    );
  }, 1000 / RATE);
  const recording = new Promise((resolve) => (recorder.ondataavailable = ({ data }) => resolve(data)));
  recorder.start();
  return () => {
    clearInterval(timer);
    recorder.stop();
    for (const track of stream.getTracks()) track.stop();
    if (context.state !== "closed") context.close();
    return recording;
  };
}

/** The first dip of the cumulative mean normalised difference, as in YIN. */
function pitch(samples, rate) {
  const longest = Math.min(Math.floor(rate / LOWEST_HZ), samples.length / 2);
  const dips = [1];
  for (let lag = 1, total = 0; lag <= longest; lag++) {
    let difference = 0;
    for (let i = 0; i < samples.length - longest; i++) difference += (samples[i] - samples[i + lag]) ** 2;
    dips.push((difference * lag) / (total += difference));
  }
  const lag = dips.findIndex((dip, i) => i > rate / HIGHEST_HZ && dip < 0.2 && dip <= dips[i + 1]);
  if (lag < 0) return null;
  const [before, at, after] = dips.slice(lag - 1, lag + 2);
  return 69 + 12 * Math.log2(rate / (lag + (before - after) / (2 * (before - 2 * at + after) || 1)) / 440);
}

export function microphoneAdvice(error) {
  if (!navigator.mediaDevices)
    return "Browsers lend the microphone only to https addresses and to localhost. Choose a recording instead.";
  return error.name === "NotAllowedError"
    ? "The microphone is not allowed. Allow it in this site's settings, or choose a recording."
    : "No microphone can be used. Connect one, or choose a recording.";
}
