# The names of Jobs, in the order of their weights.
pre: []
post: []
delete_policy: before-hook-creation
