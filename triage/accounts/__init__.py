"""Talking to a mail server: the only package that may touch the network. It knows no model and no store.

`providers` and `discovery` find the server, `credentials` and `oauth` prove who the user is, `client` logs in, and
`connection` reads and moves mail.
"""
