"""What every layer needs: errors, progress, threads, child processes, atomic writes, compiling."""
