kind: script
title: c.ncl (NCL)
