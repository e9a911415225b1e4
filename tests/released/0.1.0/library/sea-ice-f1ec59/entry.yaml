kind: note
title: Sea ice
