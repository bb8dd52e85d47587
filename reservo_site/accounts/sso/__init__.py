"""Single sign-on by OpenID Connect. `provider` needs the `sso` extra."""
