"""The filter. Arrays in, arrays out: it knows no window, database or file.

From a message to its features:

    letters, tokens   text -> hashed words and runs of letters, as a reader sees them
    signals           facts about the whole message, such as hidden text
    evidence          which of those count, in which groups
    features          the evidence of many messages, packed into arrays

From labels to a Filter, in `training`:

    bayes, leaks      counts -> a weight for each feature -> a score for each group
    slopes            group scores -> one score, setting wrong imported labels aside
    self_training     unlabelled messages count under the filter's own guess
    calibration       the scores of the whole mailbox -> log odds

From a Filter to a verdict, put together in `fitting`:

    near_copies, families   what overrides the counts, found by `minhash`
    scorer                  log odds and two cut-offs -> a verdict
    explanation             a score, handed back to the words it came from
    questions               which labels would teach the most

`starter` is the filter that ships with the app. `forecast` estimates the errors on the mailbox, and `textbook` and
`evaluation` measure the filter against the classics.
"""
