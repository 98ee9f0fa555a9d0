"""One message with its verdict and the reasons for it."""
