"""The least time in which the CPU's ports can do what a call executes.

`counts` steps through the call, `work` sorts its instructions, `ports` weighs them on a pipeline
model, and `profile` prints where they go.
"""
