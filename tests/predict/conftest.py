from served import predict, score, server  # noqa: F401
