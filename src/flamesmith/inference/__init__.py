"""Small discriminative and generative models, after chapter 6 of Prince's Computer Vision."""
