"""What Midgard says and stores."""
