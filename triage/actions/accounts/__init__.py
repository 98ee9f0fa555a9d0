"""What a user does with a mail account.

`managing` adds and removes one. `syncing` runs `folders`, `listing`, `downloading`, `reconciling` and `placing` in
turn, and changes no server. `planning` says what a tidy would move, `tidying` has `moving` carry that out or take it
back, and `watching` keeps at both.
"""
