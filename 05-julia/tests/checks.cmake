lab_sanitize(memcheck racecheck initcheck synccheck ARGS --width 101 --height 67 --output /dev/null)

lab_trap(swapped-sides SHOWS "first wrong at index 64 of 6144")
lab_trap(grid-too-large SHOWS "got 0 cudaGetLastError would have said: invalid")

lab_wrong_answer(mandelbrot constant REPLACE "= count;" "= 1;" SAYS "first wrong at index")
lab_wrong_answer(mandelbrot one-block REPLACE "<<<grid," "<<<1," SAYS "first wrong at index")
lab_wrong_answer(blur swapped REPLACE "y * width + x" "x * height + y" SAYS "first wrong at index")
lab_wrong_answer(blur racy REPLACE "column >= width ||" "column > width ||" SAYS "data race|out of bounds" EMULATOR_ONLY)
