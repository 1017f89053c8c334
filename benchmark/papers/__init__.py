"""Our results beside the papers': claims, fidelity, gaps and their figures."""
