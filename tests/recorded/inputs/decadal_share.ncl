; Share of the variance of annual global-mean temperature that lies in decadal means.
begin
  models = (/"CanESM5", "MIROC6"/)
  do m = 0, dimsizes(models) - 1
    f    = addfile("tas_" + models(m) + "_historical.nc", "r")
    ym   = cd_calendar(f->time, -1)
    tas  = f->tas(ind(ym .ge. 190001 .and. ym .le. 199912))   ; global mean, monthly
    ann  = month_to_annual_weighted(ym(ind(ym .ge. 190001 .and. ym .le. 199912)), tas, 1)
    res  = dtrend(ann, False)                                  ; least-squares line removed
    ndec = dimsizes(res) / 10
    dec  = new(ndec, typeof(res))
    do k = 0, ndec - 1
      dec(k) = avg(res(10*k : 10*k + 9))
    end do
    share = 100. * variance(dec) / variance(res)
    print(models(m) + ": " + share + " %")
    delete([/ym, tas, ann, res, dec/])
  end do
end
