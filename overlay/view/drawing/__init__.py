"""What every painter uses: quads, text, colours and the projection."""
