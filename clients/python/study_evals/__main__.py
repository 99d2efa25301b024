from study_evals._launcher import main

main()
