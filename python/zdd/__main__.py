import sys

from zdd._cli import main

sys.exit(main())
