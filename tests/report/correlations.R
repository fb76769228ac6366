# Writes real correlation matrices to files NAME-M.txt, where M is a number of factors to fit.
# The data are shipped in psych and psychTools, whose manuals credit each set.
suppressMessages({library(psych); library(psychTools)})
r <- function(data) cor(data, use = "pairwise")
sets <- list(
  athenstaedt = list(r(Athenstaedt[3:42]), c(2, 4)), geras = list(r(GERAS.items[1:50]), c(3, 6)),
  schutz = list(Schutz, 2:3), neo = list(neo, 4:6), blot = list(r(blot), 2:3),
  holzinger = list(r(holzinger.swineford[8:31]), 3:5), sai = list(r(sai[4:23]), 2:4),
  harman = list(Harman.Holzinger, 2:3), thurstone = list(Thurstone.9, 2:3), tucker = list(Tucker, 2),
  colom = list(colom, 2:4), zola = list(zola[1:45, 1:45], c(3, 5)), cattell = list(cattell, 3:4),
  spengler = list(Spengler[6:15, 6:15], 2:3)
)
for (name in names(sets)) for (m in sets[[name]][[2]])
  write.table(sets[[name]][[1]], sprintf("%s-%d.txt", name, m), row.names = FALSE, col.names = FALSE)
