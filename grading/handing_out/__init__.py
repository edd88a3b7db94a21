"""What a starter holds, the proof that it works, and every starter that students may have."""
