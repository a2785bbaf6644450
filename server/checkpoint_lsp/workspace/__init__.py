"""The work tree and git: config, discovery, path lookup and watching. It judges nothing."""
