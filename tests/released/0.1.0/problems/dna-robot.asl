// A DNA laboratory robot with eight plate tables tests four samples for a sequence.
// The robot and all its timings, in minutes, are invented.

unit pipette          // One head moves all liquids.
unit magnet           // Holds the beads while the rest is washed away.
unit cycler 3         // Heats and cools three plates at once.
unit scanner
store table 8

input sample_a, sample_b, sample_c, sample_d, reagents in table
output pooled

operation mix_probes takes 6 { uses pipette  reads reagents  makes probes in table }
operation wash_beads takes 12 { uses magnet, pipette  reads reagents  makes beads in table }

// Sample A
operation load_a takes 5 { uses pipette  reads sample_a, probes  makes mix_a in table }
operation anneal_a takes 30 { uses cycler  reads mix_a }
operation capture_a takes 14 {
  uses magnet, pipette
  reads mix_a, beads
  makes bound_a, waste_a in table
  after anneal_a
  by anneal_a + 10    // The strands part again as the plate cools.
}
operation elute_a takes 8 { uses magnet  reads bound_a  makes strands_a in table }
operation amplify_a takes 45 { uses cycler  reads strands_a }
operation scan_a takes 9 { uses scanner  reads strands_a  after amplify_a + 3 }

// Sample B
operation load_b takes 5 { uses pipette  reads sample_b, probes  makes mix_b in table }
operation anneal_b takes 24 { uses cycler  reads mix_b }
operation capture_b takes 14 {
  uses magnet, pipette
  reads mix_b, beads
  makes bound_b, waste_b in table
  after anneal_b
  by anneal_b + 10
}
operation elute_b takes 8 { uses magnet  reads bound_b  makes strands_b in table }
operation amplify_b takes 50 { uses cycler  reads strands_b }
operation scan_b takes 9 { uses scanner  reads strands_b  after amplify_b + 3 }

// Sample C
operation load_c takes 5 { uses pipette  reads sample_c, probes  makes mix_c in table }
operation anneal_c takes 36 { uses cycler  reads mix_c }
operation capture_c takes 14 {
  uses magnet, pipette
  reads mix_c, beads
  makes bound_c, waste_c in table
  after anneal_c
  by anneal_c + 10
}
operation elute_c takes 8 { uses magnet  reads bound_c  makes strands_c in table }
operation amplify_c takes 40 { uses cycler  reads strands_c }
operation scan_c takes 9 { uses scanner  reads strands_c  after amplify_c + 3 }

// Sample D
operation load_d takes 5 { uses pipette  reads sample_d, probes  makes mix_d in table }
operation anneal_d takes 20 { uses cycler  reads mix_d }
operation capture_d takes 14 {
  uses magnet, pipette
  reads mix_d, beads
  makes bound_d, waste_d in table
  after anneal_d
  by anneal_d + 10
}
operation elute_d takes 8 { uses magnet  reads bound_d  makes strands_d in table }
operation amplify_d takes 35 { uses cycler  reads strands_d }
operation scan_d takes 9 { uses scanner  reads strands_d  after amplify_d + 3 }

operation pool takes 7 {
  uses pipette
  reads strands_a, strands_b, strands_c, strands_d
  makes pooled in table
  after scan_a, scan_b, scan_c, scan_d
}
