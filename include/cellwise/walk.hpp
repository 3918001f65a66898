// Random walks.
#pragma once
