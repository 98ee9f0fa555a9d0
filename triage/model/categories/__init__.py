"""The classifier for the user's own categories. It reads the spam filter's features, and changes nothing of it.

counts       examples -> complement Naive Bayes weights, for each feature and class
weights      the weights, packed so that a whole mailbox is scored quickly
calibration  group scores -> probabilities
classifier   a message's likeliest class, and whether it is like that class at all
training     examples -> a Classifier
explanation  the log odds of one class against another, handed back to the words
"""
