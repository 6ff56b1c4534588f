"""Means of games that hold layers from spin to spin, such as sticky and walking wilds, worked out reel by reel.

Their states are too many to list, but given what is held the reels are independent. So the rules are run on symbolic
layers, which leaves a small chain of all else that they keep. Each of its states has chances over what the reels hold,
and each edge acts on those one reel at a time. This gives every mean; it does not give the variance or the hit rate.

`means.factored_means` is the way in. It needs NumPy.
"""
