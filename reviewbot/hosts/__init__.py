"""Posts a review on a code host, such as GitHub."""
