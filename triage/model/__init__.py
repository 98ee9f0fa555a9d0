"""The filter. Arrays in, arrays out: it knows no window, database or file.

Read it in the order that a message flows:

    tokens       text -> hashed words and runs of letters, with their spans
    evidence     which of those count, in which groups
    features     the evidence of many messages, packed into arrays
    bayes        counts -> a weight for each feature -> a score for each group
    calibration  group scores -> log odds
    training     labels -> a Filter, with hard messages counted more
    minhash      near-copies, by MinHash
    scorer       a Filter, the user's corrections and two cut-offs -> a verdict
    explanation  a score, handed back to the words it came from
    questions    which labels would teach the most

`starter` is the prior that ships with the app. `textbook` and `evaluation` measure the filter against the classics.
"""
