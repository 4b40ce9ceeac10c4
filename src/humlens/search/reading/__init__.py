"""Reading bare words as a sentence: "photos of Emma in Ghent last summer, but no horses".

`tokens` splits the words, and `slips` mends their spelling. Each reader (`dates`, `places`, `people` and so on) says
what it can make of the tokens at one position. `reader` takes the longest offer, `leftovers` gathers what remains for
the stored text and the picture model, and `logic` joins it all by "and", "or" and "not".

Whatever is asked of the library goes through the user's `Scope`, so no name that they may not see can sway a reading.
"""
